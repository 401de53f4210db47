import type { Command } from 'commander';

export function addDemo(program: Command): void {
  program
    .command('demo')
    .description('Zip a folder after asking you a form, then show a form that outlives its host')
    .argument('[folder]', 'the folder to zip (default: the installed copy of zod, for its size)')
    .option('--json', 'print the outcome as JSON, and the commentary on stderr')
    .action(async (folder: string | undefined, { json = false }: { json?: boolean }) => {
      const { runDemo } = await import('./demo.js');
      await runDemo({ folder, json });
    });
}
