import { config } from 'zod';

// Before any schema is made. zod would try `new Function`, which the page's policy reports even when caught.
config({ jitless: true });
