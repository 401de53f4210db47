import { Secrets, type ToolMarks } from '#host';
import { isRecord, MASK, mapMembers, parseHostFrame, parseProviderFrame, type RawFrame } from '#protocol';

/** Masks the secrets of the calls on one link, in frames as the host does in its records. */
export class FrameSecrets {
  readonly #secrets = new Secrets();
  #names: readonly string[] = [];
  #fields: ReturnType<Secrets['fields']> = [];

  constructor(private readonly marksOf: (tool: string) => ToolMarks) {}

  text(text: string): string {
    return this.#secrets.text(text);
  }

  /** The command makes one call, so one form is open at a time. */
  frame(raw: RawFrame): unknown {
    const secrets = this.#secrets;
    const { kind, ...given } = raw;
    const rest: Record<string, unknown> = given;
    const frame = parseHostFrame(raw).data ?? parseProviderFrame(raw).data;
    if (frame?.kind === 'client.capability.call') {
      const { args, fields } = this.marksOf(frame.tool);
      this.#names = fields;
      rest.args = secrets.args(frame.args, args);
    } else if (frame?.kind === 'client.capability.interaction_result') {
      rest.result = secrets.answer(frame.result, { fields: this.#fields });
    } else if (frame?.kind === 'client.capability.interaction_request') {
      this.#fields = secrets.fields(frame.request.fields ?? [], this.#names);
    }
    const { request } = rest;
    if (isRecord(request) && Array.isArray(request.fields))
      rest.request = { ...request, fields: request.fields.map((field) => this.#withoutDefault(field)) };
    return { kind, ...mapMembers(rest, secrets.scrub) };
  }

  /** It takes a field as it came, since a form that the host refuses is traced too. */
  #withoutDefault(field: unknown): unknown {
    const isSecret = isRecord(field) && (field.secret || this.#names.some((name) => name === field.name));
    return isSecret && 'default' in field ? { ...field, default: MASK } : field;
  }
}
