/** The probability, from 0 to 1, at these log-odds. */
export const logistic = (logOdds: number): number => 1 / (1 + Math.exp(-logOdds));

/** The log-odds of a probability from 0 to 1. */
export const logit = (probability: number): number => Math.log(probability / (1 - probability));
