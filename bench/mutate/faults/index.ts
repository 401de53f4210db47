import { brokerFaults } from './broker.js';
import { hostFaults } from './host.js';
import { linkFaults } from './link.js';
import { providerFaults } from './provider.js';

export const faults = [...brokerFaults, ...linkFaults, ...hostFaults, ...providerFaults];
