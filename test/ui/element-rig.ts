import { setTimeout } from 'node:timers/promises';

/** Waits until no button is being held against a slip. */
export const settled = (page) =>
  page.locator('button[aria-disabled=true]').first().waitFor({ state: 'detached' });

/** Two clicks on one spot, whatever is there for the second. */
export async function doubleClick(page, button) {
  await button.click({ trial: true });
  const { x, y } = await button.boundingBox();
  // Side by side, so that a busy machine's slowness is not added to the gap.
  await Promise.all([page.mouse.click(x + 9, y + 9), setTimeout(200)]);
  await page.mouse.click(x + 9, y + 9);
}

/** Through the browser's own clipboard. */
export async function paste(page, input, text) {
  await page.evaluate(`{ const source = document.body.appendChild(document.createElement('textarea'));
    source.id = 'source'; source.value = ${JSON.stringify(text)}; source.focus(); source.select(); }`);
  await page.keyboard.press('Control+c');
  await page.evaluate("document.querySelector('#source').remove()");
  await input.focus();
  await page.keyboard.press('Control+v');
}
