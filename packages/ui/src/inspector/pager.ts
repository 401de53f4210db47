const PAGE_SIZE = 100;

/** One page of a history, newest first. Only a page is ever held, so a long history costs nothing. */
export class Pager<Item> {
  items: Item[] = [];
  /** Where each page on the way to this one began. */
  readonly #trail: number[] = [];

  constructor(
    private readonly fetchPage: (page: { before?: number; limit: number }) => Promise<Item[]>,
    private readonly placeOf: (item: Item) => number,
  ) {}

  get isNewest(): boolean {
    return this.#trail.length === 0;
  }

  get mayHaveOlder(): boolean {
    return this.items.length >= PAGE_SIZE;
  }

  async load(): Promise<void> {
    const before = this.#trail.at(-1);
    const items = await this.fetchPage({ before, limit: PAGE_SIZE });
    if (before === this.#trail.at(-1)) this.items = items;
  }

  older(): Promise<void> {
    const last = this.items.at(-1);
    if (last && this.placeOf(last) !== this.#trail.at(-1)) this.#trail.push(this.placeOf(last));
    return this.load();
  }

  newer(): Promise<void> {
    this.#trail.pop();
    return this.load();
  }

  /** Takes in an item that is new or has changed, if it belongs on this page. */
  put(item: Item): void {
    const place = this.placeOf(item);
    if (place >= (this.#trail.at(-1) ?? Infinity)) return;
    this.items = [item, ...this.items.filter((other) => this.placeOf(other) !== place)]
      .sort((one, other) => this.placeOf(other) - this.placeOf(one))
      .slice(0, PAGE_SIZE);
  }
}
