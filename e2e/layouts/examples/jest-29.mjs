import { withRunner } from '../runner-version.mjs';

export default withRunner({
  command: 'NODE_OPTIONS=--experimental-vm-modules jest',
  devDependencies: { jest: '29' },
});
