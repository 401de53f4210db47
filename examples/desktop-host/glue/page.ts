// In the page, which has no access to Node or Electron.
import { answerPrompts } from 'capbroker/client';
import { webPrompts } from 'capbroker/ui/web';

addEventListener('message', ({ ports: [port] }) => port && answerPrompts(port, webPrompts(document.body)));
