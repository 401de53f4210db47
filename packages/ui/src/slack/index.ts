export { connectSlack, type SlackConnector, type SlackOptions } from './connector.js';
