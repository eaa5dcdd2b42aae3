"""PyTorch modules, through `torch.export`. Nothing else imports torch."""
