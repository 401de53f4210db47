// Shows the requests of $REQUESTS all at once, in the terminal it runs in. SIGUSR2 withdraws the first.
import { terminalForms, terminalPermissions } from 'capbroker/ui';

const first = new AbortController();
process.on('SIGUSR2', () => first.abort(new DOMException('ask: the call was cancelled', 'AbortError')));
// After SIGALRM, the next two Enters are at most 200 ms apart by this process's clock, however late the second is.
process.on('SIGALRM', () => {
  const { now } = Date;
  let limit;
  process.stdin.on('data', function onKeys(keys) {
    if (!/[\r\n]/.test(keys)) return;
    if (limit === undefined) {
      limit = now() + 200;
      Date.now = () => Math.min(now(), limit);
      setTimeout(() => console.log('AGAIN.'), 200);
    } else {
      const lost = now() - Date.now();
      Date.now = () => now() - lost;
      process.stdin.off('data', onKeys);
    }
  });
  console.log('ONCE.');
});
console.log(`PID ${process.pid}.`);
const requester = { name: 'p', provider: 'p', tool: 'ask' };
const answers = JSON.parse(process.env.REQUESTS).map((request, at) => {
  const context = { signal: (at === 0 ? first : new AbortController()).signal };
  return request.tool
    ? terminalPermissions({ approver: 'me' })(request, context)
    : terminalForms()({ requester, fields: [], ...request }, context);
});
console.log(`ANSWERS ${JSON.stringify(await Promise.all(answers))}.`);
