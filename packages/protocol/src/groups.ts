/** Adds `member` to the group at `key`, until the returned function is called. A group goes with its last member. */
export function joinGroup<Key, Member>(groups: Map<Key, Set<Member>>, key: Key, member: Member): () => void {
  const group = groups.get(key) ?? new Set();
  groups.set(key, group.add(member));
  return () => {
    if (group.delete(member) && group.size === 0) groups.delete(key);
  };
}
