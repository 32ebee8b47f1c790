/* What the printed form of a tensor tells of its dtype and shape. */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef struct {
    char *dtype;      /* NULL if the text does not tell */
    GPtrArray *sizes; /* as text, followed by NULL; NULL if not even the rank is known */
    bool is_abridged; /* values were left out, so only the number of sizes is right */
} PrintedTensor;

/* `text` is "Tensor<torch.Size([2, 3]), dtype=torch.float16>", or torch's own "tensor([[1, 2]])". */
PrintedTensor printed_tensor_read(const char *text);
void printed_tensor_clear(PrintedTensor *tensor);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(PrintedTensor, printed_tensor_clear)
