import { looksHashed, modelSafeName, type ToolName } from '#host';

/** Whether this could be a name that the MCP gateway shows. */
export const mayBeShown = (given: string): boolean =>
  !given.includes('/') && (given.includes('__') || looksHashed(given));

/** The name by which a host knows the tool. A tool's own name comes before the one that the gateway shows for another. */
export function hostNameAmong(tools: readonly ToolName[], given: string): string {
  if (!mayBeShown(given) || tools.some(({ name }) => name === given)) return given;
  const tool = tools.find((one) => modelSafeName(one) === given);
  return tool ? `${tool.provider}/${tool.name}` : given;
}
