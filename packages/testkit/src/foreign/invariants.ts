/** What is checked of a provider that is started by a command. A failure's message names the rule of the spec. */
export const commandInvariants = {
  'provider-frames': 'Each frame of a provider is valid, within the limits, and allowed when it comes.',
  'provider-replies': 'A provider sends each frame that it owes, whatever its other calls wait for.',
  'provider-results': 'A call ends as its tool, its arguments and its answers call for.',
  'provider-runs-once': 'A provider runs an admitted tool once, and no other at all.',
  'provider-stops': 'A provider stops a tool when its call is cancelled or released, and only then.',
  'provider-lifetime': 'A provider serves until its input ends, and then exits.',
} as const;
