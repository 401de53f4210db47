// Run where the optional peers are of versions that cannot be used. The broker works, and each use says what is wrong.
import assert from 'node:assert/strict';
import { createHost } from 'capbroker';
import { aiTools, modelTurns } from 'capbroker/session/ai';

const found = new RegExp(`needs version 6 or 7 of the ai package, and found version ${process.argv[2]}\\b`);
const host = createHost();
assert.throws(() => aiTools(host), found);
assert.throws(() => modelTurns({ model: 'some/model' }), found);
void host.close();
