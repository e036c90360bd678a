const { default: Sequencer } = require('@jest/test-sequencer');

/** With no times from an earlier run, Jest starts the largest files first. A scenario is small and slow. */
module.exports = class extends Sequencer {
  sort(tests) {
    const isScenario = ({ path }) => Number(path.includes('scenarios'));
    return super.sort(tests).sort((a, b) => isScenario(b) - isScenario(a));
  }
};
