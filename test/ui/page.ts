import assert from 'node:assert/strict';
import axe from 'axe-core';

/** A page on which an uncaught error, a dialog or a breach of its Content-Security-Policy fails the test. */
export async function watchedPage(t, context, url?: string) {
  const page = await context.newPage();
  const troubles = [];
  page.setDefaultTimeout(45_000);
  page.on('pageerror', ({ message }) => troubles.push(message)).on('dialog', () => troubles.push('a dialog'));
  await page.exposeFunction('trouble', (what) => troubles.push(what));
  await page.addInitScript(
    "addEventListener('securitypolicyviolation', (event) => trouble(event.violatedDirective))",
  );
  t.after(() => assert.deepEqual(troubles, []));
  if (url) await page.goto(url);
  return page;
}

export async function assertAccessible(page) {
  if (!(await page.evaluate("'axe' in globalThis"))) await page.evaluate(axe.source);
  for (const colorScheme of ['dark', 'light']) {
    await page.emulateMedia({ colorScheme });
    const { violations } = await page.evaluate(
      'axe.run({ preload: false, resultTypes: ["violations"] }).then(({ violations }) => ({ violations }))',
    );
    assert.deepEqual(
      violations.map(({ id, nodes }) => `${colorScheme} ${id}: ${nodes[0].html}`),
      [],
    );
  }
}
