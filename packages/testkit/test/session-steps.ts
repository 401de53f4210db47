// Parts of the transcripts of sessions that tests write by hand.
export const [session, client, size] = ['s', 'ann', 'small'];

export const call = (number, tool, script) => ({
  do: 'call',
  call: number,
  session,
  client,
  via: 'call',
  tool,
  size,
  script,
});
