import { withTax } from '@shop/money';

export interface Item {
  price: number;
  quantity: number;
}

export function total(items: Item[]): number {
  return withTax(items.reduce((sum, { price, quantity }) => sum + price * quantity, 0));
}
