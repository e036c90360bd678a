export const pinSize = 24;
