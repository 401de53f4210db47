// cbor-x reads text with other code when its optional native addon is absent, as it is in a browser.
process.env.CBOR_NATIVE_ACCELERATION_DISABLED = 'true';
await import('./codec.test.js');
