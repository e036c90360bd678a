module.exports = { projects: ['<rootDir>/packages/*/jest.config.js', '<rootDir>/e2e/jest.config.js'] };
