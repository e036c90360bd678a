import { withVitest } from '../runner-version.mjs';

export default withVitest('1');
