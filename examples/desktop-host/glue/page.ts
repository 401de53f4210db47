// In the page, which has no access to Node or Electron.
import { answerPrompts } from 'capbroker/client';
import { webPrompts } from 'capbroker/ui/web';

// biome-ignore lint/suspicious/noGlobalAssign: it is the handler of this window
onmessage = (e) => e.source === window && e.ports[0] && answerPrompts(e.ports[0], webPrompts(document.body));
