import type { Scenario } from '../scenario.js';
import { cuts } from './cuts.js';
import { durable } from './durable.js';
import { kills } from './kills.js';
import { patience } from './patience.js';
import { restarts } from './restarts.js';
import { stream } from './stream.js';

export const scenarios: readonly Scenario[] = [cuts, kills, stream, restarts, durable, patience];
