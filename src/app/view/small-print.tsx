export const SMALL_PRINT =
  'For clinicians, to support their judgement of an adult with confirmed COVID-19. Not a certified medical device.';

export function SmallPrint() {
  return <footer class="small small-print">{SMALL_PRINT}</footer>;
}
