// zod's usual string schema has a method for each of its formats, and its record names that string. Together they
// would be a twentieth of a bundled host. These check the same values, and fit in the usual objects and arrays.
import * as z from 'zod';
import * as mini from 'zod/mini';

export const text = mini.string();
export const optionalText = z.optional(text);
export const recordOf = <Value extends z.core.SomeType>(value: Value) => mini.record(text, value);

/** What a provider passes on beside the fields that the host reads. One that is no object is dropped, as it always was. */
export const metaSchema = z.optional(recordOf(z.unknown())).catch(undefined);
