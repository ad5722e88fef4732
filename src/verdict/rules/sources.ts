// Where the rules come from. docs/rules.md prints these.

export const OURS = 'Ours';
export const NEWS2 = 'Royal College of Physicians, NEWS2, 2017';
export const WHO_SEVERITY = 'WHO’s classes of COVID-19 severity';
export const QSOFA = 'qSOFA, as the LEOSS registry uses it for its critical phase';
export const KDIGO = 'KDIGO, acute kidney injury, 2012';
export const SURVIVING_SEPSIS = 'Surviving Sepsis Campaign';
export const HAWKES_BAY = 'The critical limits in the laboratory manual of Hawke’s Bay, New Zealand';
export const TYPICAL_LABORATORY =
  'The intervals in the MIMIC-IV demo’s laboratory results, converted. Those for ketones and hCG, and the lower limit for creatine kinase, are ours';
export const BTS_OXYGEN = 'British Thoracic Society, oxygen guideline, 2017';
export const BTS_VENTILATION = 'British Thoracic Society, ventilation in acute hypercapnic failure, 2016';
export const NICE_NEUTROPENIA =
  'NICE CG151, neutropenic sepsis, 2012, which says over 38 °C. Counting 38 °C itself is ours';
export const NICE_PREGNANCY = 'NICE NG133, hypertension in pregnancy, 2019';
export const ACOG_POSTPARTUM =
  'ACOG Committee Opinion 767, on severe hypertension in pregnancy and the postpartum period. The six weeks, and the limit for SpO2 in them, are ours';
export const WHO_TREATMENT = 'WHO, living guideline on drugs for COVID-19, 2023';
