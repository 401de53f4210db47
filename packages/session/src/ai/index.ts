export { type ModelTurnsOptions, modelTurns } from './model-turns.js';
export { type AiToolsOptions, aiTools } from './tools.js';
