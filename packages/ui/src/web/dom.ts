type Child = Node | string | false | undefined;

/** Builds an element. Strings become text nodes, so nothing that a provider wrote is ever parsed. */
export function h<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<HTMLElementTagNameMap[Tag]> = {},
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const given = Object.entries(properties).filter(([, value]) => value !== undefined);
  const element = Object.assign(document.createElement(tag), Object.fromEntries(given));
  element.append(...children.filter((child): child is Node | string => Boolean(child)));
  return element;
}
