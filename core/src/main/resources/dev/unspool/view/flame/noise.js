/**
 * How far apart the old and the new part of a cost are, in standard deviations of sampling noise.
 * It is the test of diff/Noise.java, which cannot be run ahead for boxes that are made on demand.
 */
export function noiseScore(cost, whole, isAbsolute) {
  const oldGrain = whole.oldSquares / whole.oldWeight;
  const newGrain = whole.squares / whole.weight;
  const lumpiness = Math.max(
    1,
    cost.oldSquares / cost.oldWeight / oldGrain || 0,
    cost.squares / cost.weight / newGrain || 0,
  );
  const [oldCount, oldAll] = [cost.oldWeight / oldGrain, whole.oldWeight / oldGrain];
  const [newCount, newAll] = [cost.weight / newGrain, whole.weight / newGrain];
  const sum = isAbsolute
    ? deviance(oldCount, 1 / oldGrain, newCount, 1 / newGrain)
    : deviance(oldCount, oldAll, newCount, newAll) +
      deviance(oldAll - oldCount, oldAll, newAll - newCount, newAll);
  return Math.sqrt(Math.max(0, sum) / lumpiness);
}

function deviance(a, aExposure, b, bExposure) {
  const rate = (a + b) / (aExposure + bExposure);
  const term = (seen, exposure) => (seen <= 0 ? 0 : seen * Math.log(seen / (rate * exposure)));
  return 2 * (term(a, aExposure) + term(b, bExposure));
}
