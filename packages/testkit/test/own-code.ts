// Tools with the bugs that people write, and their sound twins.
import assert from 'node:assert/strict';

const CONFIRM = { message: 'Sure?' };

/** `release` says when the lock is given back: always, or only if the form was not cut short. */
export function locking({ release, busy = 'wait' }) {
  let [tail, isHeld] = [Promise.resolve(), false];
  async function acquire() {
    if (isHeld && busy === 'throw') throw new Error('busy');
    const [before, mine] = [tail, {}];
    tail = new Promise((resolve) => {
      mine.free = resolve;
    });
    await before;
    isHeld = true;
    return () => {
      isHeld = false;
      mine.free();
    };
  }
  async function run(_args, ctx) {
    const free = await acquire();
    const asking = ctx.ask(CONFIRM);
    const { action } = await (release === 'always' ? asking.finally(free) : asking);
    if (release !== 'always') free();
    return action;
  }
  const beforeRun = () => {
    [tail, isHeld] = [Promise.resolve(), false];
  };
  return { tools: [{ name: 'edit', run }], beforeRun };
}

export function charging() {
  let charges = 0;
  async function run(_args, ctx) {
    const mine = ++charges;
    let own = 1;
    if ((await ctx.ask(CONFIRM)).action === 'cancel') own++;
    assert.equal(own, 1, `charge ${mine} was made twice`);
  }
  return { tools: [{ name: 'pay', run }] };
}
