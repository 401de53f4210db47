const section = (anchor: string) => (title: string) => ({ title, spec: `protocol/README.md#${anchor}` });
const transports = section('transports');
const messages = section('messages');
const handshake = section('handshake');
const registration = section('registration');
const calls = section('calls');
const ending = section('ending-a-call');
const forms = section('forms');
const chunks = section('chunks');
const streams = section('streams');
const resume = section('resume');
const notBegun = section('admitted-but-not-begun');
const secrets = section('secret-fields');
const reconcile = section('reconcile');
const reattach = section('reattach');
const limits = section('limits');
const versioning = section('versioning');

/** The rules of the spec that are checked, in its order. */
export const rules = {
  'TR-1': transports('gives each JSON message one line'),
  'TR-2': transports('reads CBOR records from a byte stream'),
  'TR-3': transports('keeps to one encoding'),
  'TR-4': transports('exits when its input ends'),
  'MSG-1': messages('takes a list of frames'),
  'MSG-2': messages('keeps to the data model'),
  'MSG-3': messages('carries bytes, and data that looks like them'),
  'MSG-4': messages('gives each frame its fields'),
  'HS-1': handshake('opens with a hello'),
  'HS-2': handshake('presents the token'),
  'HS-3': handshake('answers a ping'),
  'HS-4': handshake('starts no call after link.close'),
  'REG-1': registration('registers its tools'),
  'REG-2': registration('describes each tool validly'),
  'REG-3': registration('gives each registration a new id'),
  'CALL-1': calls('accepts or rejects a call, once'),
  'CALL-2': calls('rejects unfit arguments'),
  'CALL-3': calls('rejects an unknown tool'),
  'CALL-4': calls('runs nothing before admission'),
  'CALL-5': calls('runs a call that comes admitted, without accepting it'),
  'CALL-6': calls('runs a tool once and ends its call once'),
  'CALL-7': calls('reports a broken tool as failed'),
  'CALL-8': calls('lets no waiting call hold up another'),
  'END-1': ending('never starts a cancelled or released call'),
  'END-2': ending('stops a running tool when told to'),
  'END-3': ending('ignores frames about a call that is over'),
  'FORM-1': forms('opens one form at a time'),
  'FORM-2': forms('gives each form a new id'),
  'FORM-3': forms('sends no result with a form open'),
  'FORM-4': forms('gives the tool every kind of answer'),
  'FORM-5': forms('ignores the answer to a withdrawn form'),
  'CHUNK-1': chunks('sends chunks that add up to the result'),
  'CHUNK-2': chunks('numbers its chunks in order'),
  'CHUNK-3': chunks('gives true totals'),
  'STREAM-1': streams('streams only on credit'),
  'STREAM-2': streams('ends a stream without credit'),
  'RES-1': resume('acknowledges what it receives'),
  'RES-2': resume('asks to resume after a drop'),
  'RES-3': resume('replays exactly what was lost'),
  'RES-4': resume('starts afresh when a resume is refused'),
  'BEGUN-1': notBegun('says so when an admitted tool has not begun'),
  'BEGUN-2': notBegun('never says so of a tool that has'),
  'BEGUN-3': notBegun('never says so once a result has started'),
  'BEGUN-4': notBegun('sends failed to a host without the feature'),
  'SECRET-1': secrets('marks a secret field'),
  'SECRET-2': secrets('asks for no secret of a host without the feature'),
  'REC-1': reconcile('stops a call that is inquired about'),
  'REC-2': reconcile('answers an inquiry, once'),
  'REC-3': reconcile('says no of a call that never began, and no other'),
  'REC-4': reconcile('keeps a result or a failure until release'),
  'REC-5': reconcile('says maybe of a call that it does not have'),
  'REC-6': reconcile('leaves out a result that fits no message'),
  'HOLD-1': reattach('has what reattach needs, and keeps its instance'),
  'HOLD-2': reattach('lets a durable call outlive its link'),
  'HOLD-3': reattach('stops any other call, and holds what became of it'),
  'HOLD-4': reattach('names what it holds before it registers'),
  'HOLD-5': reattach('leaves a held call alone until it is asked'),
  'HOLD-6': reattach('takes reattach for admission, and runs a tool once'),
  'HOLD-7': reattach('puts a new host right about its forms'),
  'HOLD-8': reattach('sends an outcome again, from the start'),
  'HOLD-9': reattach('fails a stream that was cut'),
  'HOLD-10': reattach('answers reattach for a call that cannot go on'),
  'HOLD-11': reattach('holds a call that is parked'),
  'HOLD-12': reattach('forgets a call on release'),
  'HOLD-13': reattach('holds a call for reattachMs'),
  'HOLD-14': reattach('holds no more than maxHeldBytes'),
  'HOLD-15': reattach('drops what it holds for a host without the feature'),
  'LIM-1': limits("keeps within the host's message limits"),
  'VER-1': versioning('ignores unknown fields'),
  'VER-2': versioning('skips unknown kinds'),
  'VER-3': versioning('uses no feature that was not agreed'),
};

export type RuleId = keyof typeof rules;

/** The provider did wrong. With no `rule`, it broke the one being checked. */
export class Breach extends Error {
  constructor(
    message: string,
    readonly rule?: RuleId,
  ) {
    super(message);
  }
}

/** The check does not apply to this provider or transport. */
export class NotApplicable extends Error {}

export class MissingTool extends NotApplicable {
  constructor(readonly tool: string) {
    super(`the provider has no "${tool}" tool`);
  }
}
