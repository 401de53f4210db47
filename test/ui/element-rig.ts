import { inOneMoment } from './moment.js';

/** Waits until no button is being held against a slip. */
export const settled = (page) =>
  page.locator('button[aria-disabled=true]').first().waitFor({ state: 'detached' });

/** Does a thing twice, 200 ms apart by the page's time. The second comes once `tookEffect` has seen the first's work. */
export const twice = (page, act, tookEffect) =>
  inOneMoment(page, async (pass) => {
    await act();
    await tookEffect();
    await pass(200);
    await act();
  });

/** Two clicks on one spot, whatever is there for the second. */
export async function doubleClick(page, button, tookEffect) {
  await button.click({ trial: true });
  const { x, y } = await button.boundingBox();
  await twice(page, () => page.mouse.click(x + 9, y + 9), tookEffect);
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
