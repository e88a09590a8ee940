// What the panel's kernel and its host code agree on.
#ifndef GABBRO_DENSE_QR_LEAF_SHAPE_H
#define GABBRO_DENSE_QR_LEAF_SHAPE_H

// The most columns of a panel.
#define QR_LEAF_WIDTH 32

// The elements that one step leaves for the next: the next row, and each group's unit and products.
#define QR_RECORD_LENGTH(groups) (QR_LEAF_WIDTH + (groups) * (1 + QR_LEAF_WIDTH))

#endif
