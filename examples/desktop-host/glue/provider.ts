// In the utility process.
import { connectProvider } from 'capbroker/provider';
import { tools } from '../tools.js';

void connectProvider({ port: process.parentPort, name: 'notes', tools });
