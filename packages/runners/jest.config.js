module.exports = { displayName: 'runners', preset: '../../jest.preset.js' };
