// An Nx plugin that fails on every graph, for the lab to load beside ours.
const createNodes = [
  'nx.json',
  () => {
    throw new Error('the neighbour is broken');
  },
];
module.exports = { name: 'broken', createNodes, createNodesV2: createNodes };
