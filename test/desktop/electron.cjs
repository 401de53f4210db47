// Electron's main-process API, as far as the example uses it, since Electron cannot be installed from a registry.
// A utility process is a real child. A window is a Chromium page, which the test that forked this process holds.
const { fork } = require('node:child_process');
const { EventEmitter } = require('node:events');

const app = Object.assign(new EventEmitter(), {
  whenReady: async () => {},
  getPath: () => process.env.USER_DATA,
  exit: () => process.exit(0),
  /** As in Electron, no handler is awaited. */
  quit() {
    const event = new Event('before-quit', { cancelable: true });
    app.emit('before-quit', event);
    if (!event.defaultPrevented) process.exit(0);
  },
});

const utilityProcess = {
  fork(file) {
    const child = fork(file, {
      execArgv: ['--require', __filename],
      serialization: 'advanced',
      env: { UTILITY: '1' },
    });
    const utility = new EventEmitter();
    child
      .on('message', (data) => utility.emit('message', data))
      .on('exit', (code) => utility.emit('exit', code ?? 1));
    child.on('error', () => {});
    process.send({ utility: child.pid });
    return Object.assign(utility, { postMessage: (data) => child.send({ data }), kill: () => child.kill() });
  },
};

class BrowserWindow {
  constructor({ webPreferences }) {
    this.preload = webPreferences.preload;
  }
  async loadFile(file) {
    process.send({ file, preload: this.preload });
  }
}

const ipcMain = new EventEmitter();
const ports = new Map();

function hear({ quit, channel, port: id, data, closed }) {
  if (quit) app.quit();
  else if (channel) {
    const postMessage = (message) => process.send({ port: id, data: message });
    ports.set(id, Object.assign(new EventEmitter(), { postMessage, start() {}, close() {} }));
    ipcMain.emit(channel, { ports: [ports.get(id)] });
  } else ports.get(id).emit(closed ? 'close' : 'message', { data });
}

if (process.env.UTILITY) {
  process.parentPort = {
    postMessage: (data) => process.send(data),
    on: (name, listener) => name === 'message' && process.on(name, listener),
  };
  // Nothing but `kill` ends it, so that a quit which does not wait leaves it behind.
  setInterval(() => {}, 1_000);
} else process.on('message', hear);

module.exports = { app, BrowserWindow, ipcMain, utilityProcess };
