import { checkTool, describeIssues, type Hello, helloSchema } from '#protocol';
import { PREFIX } from '../call-record.js';
import type { DifficultHost } from '../difficult-host.js';
import { Breach, NotApplicable } from '../rules.js';
import type { Check } from '../steps.js';

const MOST_HELLO_BYTES = 16 * 1024;
const REQUIRED_TOOLS = ['echo', 'count', 'fail'];

export async function readHello(host: DifficultHost, ms: number): Promise<Hello> {
  const { frames, bytes } = await host.until({ what: 'link.hello', ms }, () => host.link.greeting);
  if (frames.length !== 1) throw new Breach(`the first message holds ${frames.length} frames`);
  if (bytes > MOST_HELLO_BYTES) throw new Breach(`the first message has ${bytes} bytes`);
  const { data, error } = helloSchema.safeParse(frames[0]);
  if (error) throw new Breach(`the first frame is not a valid hello: ${describeIssues(error.issues)}`);
  return data;
}

/** Learns the tools of the registration, and answers it. */
export function takeRegistration(host: DifficultHost): void {
  const { registrationId, offers = [] } = host.registration ?? {};
  const refused = [];
  for (const { offerId, tools } of offers) {
    for (const tool of tools.map(checkTool)) {
      if ('reason' in tool) refused.push(tool);
      else if (host.offerOf.has(tool.name)) refused.push({ name: tool.name, reason: 'the name is taken' });
      else host.offerOf.set(tool.name, offerId);
    }
  }
  const [first] = refused;
  host.send({ kind: `${PREFIX}registered`, registrationId, refused: refused.slice(0, 1) });
  if (first) throw new Breach(`tool "${first.name}": ${first.reason}`);
}

export const openingChecks: Check[] = [
  {
    rule: 'HS-1',
    vital: true,
    async run(host) {
      host.hello = await readHello(host, host.startupMs);
    },
  },
  {
    rule: 'HS-2',
    vital: true,
    async run({ subject, hello, link }) {
      if (subject.token === undefined) throw new NotApplicable('this transport has no token');
      if (hello?.token === subject.token) return;
      link.close('unauthorized', 'the token was not accepted');
      throw new Breach(hello?.token === undefined ? 'the hello has no token' : 'the hello has another token');
    },
  },
  {
    rule: 'REG-1',
    vital: true,
    async run(host) {
      host.link.resumable = Boolean(host.subject.nextChannel && host.hello?.features.includes('resume'));
      host.welcome();
      const what = 'register, after a welcome with unknown fields (see VER-1)';
      await host.until({ what }, () => host.registration);
    },
  },
  {
    rule: 'REG-2',
    exercises: ['REG-3'],
    run: async (host) => takeRegistration(host),
  },
  {
    rule: 'REG-1',
    vital: true,
    async run({ offerOf }) {
      const missing = REQUIRED_TOOLS.filter((tool) => !offerOf.has(tool));
      if (missing.length === 0) return;
      throw new Breach(`it lacks fixture tools of protocol/conformance.md: ${missing.join(', ')}`);
    },
  },
];
