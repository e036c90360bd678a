// Tells a test that waits for what can never come from one that is only slow, so that nobody sits out its limit.
const { createHook, executionAsyncId, executionAsyncResource } = require('node:async_hooks');
// Taken now, since tests replace the clock.
const { clearInterval, setInterval } = require('node:timers');

const { cpuUsage, getActiveResourcesInfo } = process;

/** It takes this many looks in a row, so that an answer that is on its way has time to arrive. */
const [LOOK_MS, QUIET_LOOKS] = [100, 7];
/** With more of a core in use, some thread is at work. */
const IDLE_SHARE = 0.1;
/** What may wake a test at any time, once it has been made, and what may while it is open. */
const UNFORESEEABLE = /^(PROCESSWRAP|WORKER|FSEVENTWRAP|STATWATCHER|UDPWRAP|SIGNALWRAP|QUERYWRAP)$/;
const UNANSWERED = /Req|Connect|Process/;

/**
 * Watches a pass whose time limit has been cut. The function that it gives ends that, and tells whether the limit
 * came at a standstill: no work, no request, and no timer that is due within the real limit.
 * @type {(limits: { cutMs: number, realMs: number }) => () => boolean}
 */
module.exports = (limits) => {
  /** @type {Map<number, { _destroyed: boolean, _idleTimeout: number, hasRef(): boolean }>} */
  const timers = new Map();
  let [isForeseeable, quietLooks, isStuck, cpu] = [true, 0, false, cpuUsage()];

  const looking = setInterval(() => {
    const { user, system } = cpuUsage(cpu);
    cpu = cpuUsage();
    for (const [id, timer] of timers) if (timer._destroyed) timers.delete(id);
    const due = [...timers.values()].filter((timer) => timer._idleTimeout <= limits.realMs);
    // One is the runner's own, for the limit. Vitest 1 and 2 also leave those of earlier tests behind.
    const left = due.filter((timer) => timer._idleTimeout === limits.cutMs && !timer.hasRef());
    const isDue = due.length > Math.max(1, left.length);
    const isBusy = (user + system) / 1000 > IDLE_SHARE * LOOK_MS;
    const isOpen = getActiveResourcesInfo().some((name) => UNANSWERED.test(name));
    quietLooks = isForeseeable && !isDue && !isBusy && !isOpen ? quietLooks + 1 : 0;
  }, LOOK_MS);
  // Such as the one with which Jest draws its progress.
  const isInOlderTimer = () =>
    executionAsyncResource() instanceof looking.constructor && !timers.has(executionAsyncId());
  const following = createHook({
    init(id, type, _trigger, /** @type {any} */ resource) {
      if (type === 'Timeout' && !isInOlderTimer()) timers.set(id, resource);
      else if (type !== 'PROMISE' && UNFORESEEABLE.test(type)) isForeseeable = false;
    },
    before(id) {
      if (timers.get(id)?._idleTimeout === limits.cutMs) isStuck ||= quietLooks >= QUIET_LOOKS;
    },
  }).enable();

  return () => {
    clearInterval(looking);
    following.disable();
    return isStuck;
  };
};
