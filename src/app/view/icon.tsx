const CIRCLE = 'M3 12a9 9 0 1 0 18 0a9 9 0 1 0-18 0';

// Each indicator has a shape of its own, so that colour is never the only signal.
const PATHS = {
  info: `${CIRCLE}M12 11v5M12 8v.01`,
  warning: 'M12 3.5 2.5 20h19zM12 10v4M12 17v.01',
  critical: 'M8.3 3h7.4L21 8.3v7.4L15.7 21H8.3L3 15.7V8.3zM12 7.5V13M12 16.5v.01',
  done: 'm4.5 12.5 5 5 10-11',
  add: 'M12 6v12M6 12h12',
  edit: 'M4 20l1-4.5L16.5 4 20 7.5 8.5 19zM14 6.5l3.5 3.5',
  undo: 'M8 5 4 9l4 4M4 9h10a5.5 5.5 0 0 1 0 11h-3',
  refresh: 'M20 4v5h-5M19.5 9A8 8 0 1 0 20 13',
  copy: 'M9 9h11v11H9zM15 5V4H4v11h1',
  print: 'M7 8V3h10v5M7 17H3V8h18v9h-4M7 13h10v8H7z',
  open: 'M14 4h6v6M20 4l-9 9M18 14v6H4V6h6',
  close: 'M6 6l12 12M18 6 6 18',
  back: 'm14 6-6 6 6 6',
  lock: 'M5 11h14v9H5zM8 11V8a4 4 0 0 1 8 0v3',
};

export function Icon({ name }: { name: keyof typeof PATHS }) {
  return (
    <svg class="icon" viewBox="0 0 24 24" aria-hidden="true">
      <path d={PATHS[name]} />
    </svg>
  );
}
