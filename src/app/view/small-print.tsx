export function SmallPrint() {
  return (
    <footer class="small small-print">
      For clinicians, to support their judgement of an adult with confirmed COVID-19. Not a certified medical device.
    </footer>
  );
}
