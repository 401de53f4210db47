// Shows the requests of $REQUESTS all at once, in the terminal it runs in. SIGUSR2 withdraws the first.
import { terminalForms, terminalPermissions } from 'capbroker/ui';

const first = new AbortController();
process.on('SIGUSR2', () => first.abort(new DOMException('ask: the call was cancelled', 'AbortError')));
console.log(`PID ${process.pid}.`);
const requester = { name: 'p', provider: 'p', tool: 'ask' };
const answers = JSON.parse(process.env.REQUESTS).map((request, at) => {
  const context = { signal: (at === 0 ? first : new AbortController()).signal };
  return request.tool
    ? terminalPermissions({ approver: 'me' })(request, context)
    : terminalForms()({ requester, fields: [], ...request }, context);
});
console.log(`ANSWERS ${JSON.stringify(await Promise.all(answers))}.`);
