/** How many characters must be added, dropped or changed to make one text of the other. */
function distance(from: string, to: string): number {
  let row = Array.from({ length: to.length + 1 }, (_, at) => at);
  for (let line = 0; line < from.length; line++) {
    let [left, diagonal] = [line, Infinity];
    row = row.map((above, at) => {
      left = Math.min(above + 1, left + 1, diagonal + Number(from[line] !== to[at - 1]));
      diagonal = above;
      return left;
    });
  }
  return row.at(-1) ?? 0;
}

/** The end of a sentence that offers the name most like `wanted`, if there is any. */
export function offerNearest(wanted: string, names: Iterable<string>): string {
  let [offer, least] = ['', Infinity];
  for (const name of new Set(names)) {
    const apart = distance(wanted.toLowerCase(), name.toLowerCase());
    if (apart < least) [offer, least] = [`; the nearest is "${name}"`, apart];
  }
  return offer;
}
