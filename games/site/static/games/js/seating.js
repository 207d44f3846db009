/** Where the seats go round a table, and how large the cards can then be. */

const SAMPLES = 720;
// Below 1 the ellipse bulges towards the corners, which makes room for more seats.
const ROUNDNESS = 0.7;
const PLATE_HEIGHT = 24;
const SMALLEST_CARD = 20;
// The height of a seat at the top and one at the bottom, in cards.
const SEAT_ROWS = 3.8;

const bulged = (value) => Math.sign(value) * Math.abs(value) ** ROUNDNESS;

/** How far apart two places are, where 1 is just enough for seats that do not overlap. */
const seatsApart = (a, b, seat) => Math.max(Math.abs(a.x - b.x) / seat.width, Math.abs(a.y - b.y) / seat.height);

/** Points clockwise from the bottom, each with the distance so far in whole seats. */
function rim(width, height, seat) {
  const points = [];
  for (let sample = 0; sample <= SAMPLES; sample++) {
    const angle = (2 * Math.PI * sample) / SAMPLES;
    const x = ((width - seat.width) / 2) * (1 - bulged(Math.sin(angle)));
    const y = ((height - seat.height) / 2) * (1 + bulged(Math.cos(angle)));
    const last = points.at(-1) ?? { x, y, distance: 0 };
    points.push({ x, y, distance: last.distance + seatsApart({ x, y }, last, seat) });
  }
  return points;
}

/** The largest cards that fit, and each seat's top left corner. `seatWidth`, and the `middle` that is kept free, are in cards. */
export function arrange(width, height, count, { seatWidth, middle = 3 }) {
  for (let card = Math.floor(Math.min(width / (seatWidth * 2 + middle), height / (SEAT_ROWS + middle))); ; card--) {
    const seat = { width: card * seatWidth, height: card * 1.5 + PLATE_HEIGHT };
    const points = rim(width, height, seat);
    const room = points.at(-1).distance / count;
    const places = Array.from({ length: count }, (_, index) => points.find((point) => point.distance >= index * room));
    const clear = places.every((place, index) => seatsApart(place, places.at(index - 1), seat) >= 1);
    if (clear || card <= SMALLEST_CARD) return { card, seatWidth: seat.width, places };
  }
}
