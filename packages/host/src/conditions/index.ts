// This is `capbroker/conditions`. Importing it puts what rules need for `when` into a bundle.
import { provideConditions } from '../permissions/condition.js';
import { compileCondition } from './compile.js';

provideConditions(compileCondition);
