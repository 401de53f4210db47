import { defineTool } from 'capbroker';

/** Tools that live in the main process, and go through the same policy and checks as any other. */
export const builtInTools = [
  defineTool({
    name: 'about',
    description: 'Say what the app runs on',
    readOnly: true,
    run: () => ({ platform: process.platform, node: process.versions.node }),
  }),
];
