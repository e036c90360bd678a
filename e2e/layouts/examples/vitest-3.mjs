import { withVitest } from '../runner-version.mjs';

export default withVitest('3', { vite: '6' });
