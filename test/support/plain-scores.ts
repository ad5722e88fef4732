// The scores again, for exact values only, straight from the papers and sharing nothing with src/.

export interface Plain {
  age: number;
  male: boolean;
  spo2: number;
  onOxygen: boolean;
  rate: number;
  systolic: number;
  pulse: number;
  temperature: number;
  gcs: number;
  confusion: boolean;
  dyspnoea: boolean;
  dependency: boolean;
  cardiovascular: boolean;
  kidney: boolean;
  comorbidities: number;
  crpMgL: number;
  bunMgDl: number;
  dDimerTimesLimit: number;
  ldhTimesLimit: number;
  ast: number;
  /** The greater of the transaminases that were measured, or 0. */
  transaminase: number;
  sodium: number;
  lymphocytes: number;
  neutrophils: number;
}

const tidy = (value: number): number => Number(value.toPrecision(10));
const reached = (value: number, ...cutOffs: number[]): number =>
  cutOffs.filter((cutOff) => tidy(value) >= tidy(cutOff)).length;
const exceeded = (value: number, ...cutOffs: number[]): number =>
  cutOffs.filter((cutOff) => tidy(value) > cutOff).length;

export function plainPriority(p: Plain): number {
  let z = -4.665 + 2.663 * (p.age / 100) * (p.age / 100) + 0.844 * (100 / p.systolic) * (100 / p.systolic);
  if (p.dependency) z += 0.164;
  if (p.cardiovascular) z += 0.316;
  if (p.kidney) z += 0.586;
  if (p.dyspnoea) z += 0.504;
  if (p.rate > 20) z += 0.911;
  if (p.spo2 <= 93 || p.onOxygen) z += 1.2;
  if (p.confusion) z += 0.681;
  return 100 / (1 + Math.exp(-z));
}

export function plainCapsD(p: Plain): number {
  let points = reached(p.age, 26, 36, 46, 56, 66, 76, 86) + 2 * reached(p.crpMgL, 3, 30, 70, 120, 180, 250);
  points += 3 * (reached(p.bunMgDl, 7) + exceeded(p.bunMgDl, 20, 40));
  points += exceeded(p.dDimerTimesLimit, 1, 2, 5, 10, 20);
  return p.onOxygen || p.spo2 < 90 || p.transaminase > 200 ? points + 5 : points;
}

export function plainRcos(p: Plain): number {
  const ureaMgDl = (p.bunMgDl / 2.8014) * 6.006;
  let points =
    reached(p.age, 40, 50, 60, 70) + reached(p.systolic, 140) + reached(p.pulse, 100) + 2 * reached(p.rate, 22);
  points += reached(p.ast, 40, 80) + reached(p.ldhTimesLimit * 414, 700, 900) + reached(ureaMgDl, 40, 40, 50);
  points += reached(p.crpMgL, 5, 10, 20, 40, 60, 90, 120) + (p.sodium < 135 ? 1 : 0);
  points += p.lymphocytes < 0.8 ? 3 : p.lymphocytes < 1 ? 1 : 0;
  return points + reached(p.neutrophils, 8, 10) + reached(p.neutrophils / p.lymphocytes, 3, 4, 6, 8);
}

/** For a patient on air. */
export function plain4c(p: Plain): number {
  const urea = p.bunMgDl / 2.8014;
  const age = [0, 2, 4, 6, 7][reached(p.age, 50, 60, 70, 80)] ?? NaN;
  const breathing = reached(p.rate, 20, 30) + (p.spo2 < 92 ? 2 : 0);
  const blood = reached(urea, 7) + 2 * exceeded(urea, 14) + reached(p.crpMgL, 50, 100);
  return age + Number(p.male) + Math.min(p.comorbidities, 2) + breathing + (p.gcs < 15 ? 2 : 0) + blood;
}

/** Scale 1, for values already at the chart's precision. */
export function plainNews2(p: Plain): { total: number; band: string } {
  const parts = [
    p.rate <= 8 ? 3 : p.rate <= 11 ? 1 : p.rate <= 20 ? 0 : p.rate <= 24 ? 2 : 3,
    p.spo2 <= 91 ? 3 : p.spo2 <= 93 ? 2 : p.spo2 <= 95 ? 1 : 0,
    p.onOxygen ? 2 : 0,
    p.systolic <= 90 ? 3 : p.systolic <= 100 ? 2 : p.systolic <= 110 ? 1 : p.systolic <= 219 ? 0 : 3,
    p.pulse <= 40 ? 3 : p.pulse <= 50 ? 1 : p.pulse <= 90 ? 0 : p.pulse <= 110 ? 1 : p.pulse <= 130 ? 2 : 3,
    p.confusion ? 3 : 0,
    p.temperature <= 35 ? 3 : p.temperature <= 36 ? 1 : p.temperature <= 38 ? 0 : p.temperature <= 39 ? 1 : 2,
  ];
  const total = parts.reduce((sum, part) => sum + part);
  return { total, band: total >= 7 ? 'high' : total >= 5 ? 'medium' : parts.includes(3) ? 'low-medium' : 'low' };
}
