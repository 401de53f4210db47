import { isCancel, MultiSelectPrompt, type Prompt, SelectPrompt, type State, TextPrompt } from '@clack/core';
import { MASK, onAbort } from '#protocol';
import {
  DOUBLED_MS,
  discardKeys,
  folded,
  MARK_PASTES,
  UNMARK_PASTES,
  unfolded,
  withPastesFolded,
  withSigns,
} from './keys.js';
import { Screen } from './screen.js';
import type { Input, Output } from './streams.js';

/** One step of a dialog. All of its text must already be inert. */
export interface Question {
  readonly title: string;
  readonly notes?: readonly string[];
}

export interface Choice<Value> {
  readonly value: Value;
  readonly label: string;
  /** The key that moves to it. */
  readonly key?: 'y' | 'n';
}

/** Thrown out of a step that the person cancelled, or that was closed under them. */
export class Interrupted extends Error {}

const SHOW_CURSOR = '\x1b[?25h';
const CTRL_D = '\x04';
const MOST_ROWS = 10;

/** Asks a person one thing after another, until `stop` aborts. */
export class Dialog {
  readonly screen: Screen;
  readonly #input: Input;
  readonly #stop: AbortController;

  constructor(input: Input, output: Output, stop: AbortController) {
    this.screen = new Screen(output);
    this.#input = input;
    this.#stop = stop;
  }

  /** Keeps a doubled key from answering the next step too. */
  settle(): Promise<void> {
    return discardKeys(this.#input, DOUBLED_MS, this.#stop);
  }

  async type(
    question: Question,
    {
      typed,
      ifEmpty,
      unseen,
    }: { readonly typed: string; readonly ifEmpty: string; readonly unseen?: boolean },
    complain: (typed: string) => string | undefined,
  ): Promise<string> {
    const draw = this.#draw.bind(this, question);
    const keys = withPastesFolded(this.#input);
    this.screen.write(MARK_PASTES);
    const text = await this.#run(
      (io) =>
        new TextPrompt({
          ...io,
          initialUserInput: folded(typed),
          validate: (given) => complain(unfolded(given ?? '')),
          render() {
            if (unseen)
              return draw(this, this.userInput ? MASK : ifEmpty, [`> ${this.userInput ? MASK : ''}`]);
            return draw(this, withSigns(this.userInput) || ifEmpty, [
              `> ${withSigns(this.userInputWithCursor)}`,
            ]);
          },
        }),
      keys,
    ).finally(() => {
      keys.destroy();
      this.screen.write(UNMARK_PASTES);
    });
    return unfolded(text ?? '');
  }

  async choose<Value>(question: Question, choices: Choice<Value>[], initial?: Value): Promise<Value> {
    const draw = this.#draw.bind(this, question);
    const list = (cursor: number) => this.#list(choices, cursor, (at) => (at === cursor ? '●' : '○'));
    const options = choices.map((choice) => ({ value: choice }));
    const chosen = await this.#run((io) => {
      const prompt = new SelectPrompt({
        ...io,
        options,
        initialValue: choices.find(({ value }) => value === initial),
        render() {
          return draw(this, this.value?.label ?? '', list(this.cursor), '↑↓ move, Enter chooses');
        },
      });
      // Enter is still needed, so the habit of typing "y" and Enter cannot answer two questions.
      prompt.on('key', (key) => {
        const at = choices.findIndex((choice) => choice.key && choice.key === key?.toLowerCase());
        if (at >= 0) Object.assign(prompt, { cursor: at, value: choices[at] });
      });
      return prompt;
    });
    if (!chosen) throw new Interrupted();
    return chosen.value;
  }

  async chooseMany(
    question: Question,
    choices: Choice<string>[],
    initial: readonly string[],
    complain: (chosen: string[]) => string | undefined,
  ): Promise<string[]> {
    const draw = this.#draw.bind(this, question);
    const among = (values: string[] = []) => {
      const chosen = new Set(values);
      return choices.filter(({ value }) => chosen.has(value));
    };
    const list = (cursor: number, chosen: Choice<string>[]) =>
      this.#list(choices, cursor, (_, choice) => (chosen.includes(choice) ? '[x]' : '[ ]'));
    const values = await this.#run(
      (io) =>
        new MultiSelectPrompt({
          ...io,
          options: choices,
          initialValues: initial,
          validate: (given) => complain(given ?? []),
          render() {
            const chosen = among(this.value);
            const summary = chosen.map(({ label }) => label).join(', ') || '(none)';
            return draw(this, summary, list(this.cursor, chosen), '↑↓ move, Space marks, Enter goes on');
          },
        }),
    );
    return among(values).map(({ value }) => value);
  }

  /** As many choices around the cursor as the screen has room for. */
  #list<Value>(
    choices: Choice<Value>[],
    cursor: number,
    mark: (at: number, choice: Choice<Value>) => string,
  ) {
    const room = Math.max(3, Math.min(MOST_ROWS, this.screen.rows - 8));
    const first = Math.max(0, Math.min(cursor - Math.floor(room / 2), choices.length - room));
    const lines = choices.slice(first, first + room).map((choice, offset) => {
      const line = `${mark(first + offset, choice)} ${choice.label}`;
      return first + offset === cursor ? this.screen.paint('cyan', `> ${line}`) : `  ${line}`;
    });
    if (choices.length > room) lines.push(this.screen.paint('dim', `  ${cursor + 1} of ${choices.length}`));
    return lines;
  }

  #draw(
    { title, notes = [] }: Question,
    { state, error }: { readonly state: State; readonly error: string },
    summary: string,
    body: string[],
    keys = 'Enter goes on',
  ): string {
    const { screen } = this;
    const gap = screen.block('');
    if (state === 'cancel') return [gap, screen.block(title, '■')].join('\n');
    if (state === 'submit')
      return [gap, screen.block(title, screen.paint('green', '◇')), screen.block(summary)].join('\n');
    const last =
      state === 'error'
        ? screen.block(screen.paint('yellow', error), screen.paint('yellow', '▲'))
        : screen.block(screen.paint('dim', `${keys}, Ctrl-C cancels`));
    const lines = [...notes.map((note) => screen.paint('dim', note)), ...body].map((line) =>
      screen.block(line),
    );
    return [gap, screen.block(title, screen.paint('cyan', '◆')), ...lines, last].join('\n');
  }

  async #run<Value>(
    create: (io: {
      input: Input;
      output: Screen;
      signal: AbortSignal;
    }) => Pick<Prompt<Value>, 'prompt' | 'on'>,
    input = this.#input,
  ): Promise<Value | undefined> {
    if (this.#stop.signal.aborted) throw new Interrupted();
    // A prompt never stops listening to its signal, so each gets one of its own.
    const step = new AbortController();
    const unwatch = onAbort(this.#stop.signal, () => step.abort());
    const prompt = create({ input, output: this.screen, signal: step.signal });
    // Left alone, readline stops reading for good at Ctrl-D, and again on coming back from Ctrl-Z.
    prompt.on('key', (key) => key === CTRL_D && queueMicrotask(() => step.abort()));
    const readOn = () => setImmediate(() => step.signal.aborted || input.resume());
    process.on('SIGCONT', readOn);
    try {
      const answer = prompt.prompt();
      // The prompt has hidden the cursor, and a process that is killed could not bring it back.
      this.screen.write(SHOW_CURSOR);
      const value = await answer;
      if (isCancel(value)) throw new Interrupted();
      return value;
    } finally {
      unwatch();
      process.off('SIGCONT', readOn);
    }
  }
}
